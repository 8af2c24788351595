//! Lets a client certificate of X.509 version 1 be used, as kubectl does. `openssl x509 -req` makes those before 3.2.
//!
//! rustls parses the client's own certificate only to compare it with the key, and its parser refuses that version.
//! It skips the comparison for a key that does not tell its public half. The server's certificate is checked as ever.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use kube::client::RustlsTlsError::InvalidPrivateKey;
use kube::{Client, Config};
use rustls::crypto::{CryptoProvider, KeyProvider, ring};
use rustls::pki_types::PrivateKeyDer;
use rustls::sign::{Signer, SigningKey};
use rustls::{SignatureAlgorithm, SignatureScheme};

static SKIPS_COMPARISON: AtomicBool = AtomicBool::new(false);

/// As `Client::try_from`. Any other certificate is still compared with its key.
pub(super) fn client(config: Config) -> kube::Result<Client> {
    #[allow(deprecated, reason = "it is the provider that `kube` would take")]
    let provider = CryptoProvider {
        key_provider: &Keys,
        ..ring::default_provider()
    };
    // `kube` uses the process's provider. This fails only if it has been done already.
    let _ = provider.install_default();
    match Client::try_from(config.clone()) {
        Err(kube::Error::RustlsTls(InvalidPrivateKey(rustls::Error::InvalidCertificate(_)))) => {
            SKIPS_COMPARISON.store(true, Ordering::Relaxed);
            Client::try_from(config)
        }
        built => built,
    }
}

#[derive(Debug)]
struct Keys;

impl KeyProvider for Keys {
    fn load_private_key(
        &self,
        key: PrivateKeyDer<'static>,
    ) -> Result<Arc<dyn SigningKey>, rustls::Error> {
        let key = ring::sign::any_supported_type(&key)?;
        Ok(match SKIPS_COMPARISON.load(Ordering::Relaxed) {
            true => Arc::new(Uncompared(key)),
            false => key,
        })
    }
}

#[derive(Debug)]
struct Uncompared(Arc<dyn SigningKey>);

impl SigningKey for Uncompared {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        self.0.choose_scheme(offered)
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        self.0.algorithm()
    }
}
