# docs/pipelines.md says how to build and run it.

FROM docker.io/library/rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --release --bin whydown && strip target/release/whydown

# With a shell, which GitLab and Prow need to run a job's script.
FROM docker.io/library/debian:bookworm-slim
# For `--cluster`, when a kubeconfig names no authority of its own.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /source/target/release/whydown /usr/local/bin/
COPY integrations/pipelines/ci-step.sh /usr/local/bin/whydown-ci-step
RUN useradd --uid 65532 --user-group --create-home whydown && install -d -o whydown -g whydown /work

# By number, so that Kubernetes can tell that it is not root.
USER 65532:65532
# CI systems move HOME.
ENV XDG_CACHE_HOME=/home/whydown/.cache
# Compiles the built-in plugins into the cache.
RUN ["whydown", "plugin", "list"]
WORKDIR /work
ENTRYPOINT ["whydown"]
CMD ["--help"]
