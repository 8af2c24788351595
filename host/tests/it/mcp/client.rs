//! Speaks the protocol to the real binary. tools/check_mcp.py does so with the protocol's own client.

use serde_json::{Value, json};

use crate::common::Workspace;
use crate::common::live::Running;

pub(super) struct Client {
    pub server: Running,
    /// The reply to `initialize`.
    pub greeting: Value,
    last_id: u64,
}

impl Client {
    /// The root is the workspace's folder `root`.
    pub(super) fn start(workspace: &Workspace) -> Self {
        let mut client = Self {
            server: Running::start(&mut workspace.command(&["mcp", "--root", "root"])),
            greeting: Value::Null,
            last_id: 0,
        };
        let own = json!({"name": "test", "version": "1"});
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": own});
        client.greeting = client.ask("initialize", hello)["result"].take();
        client.notify("notifications/initialized", json!({}));
        client
    }

    pub(super) fn notify(&mut self, method: &str, params: Value) {
        let message = json!({"jsonrpc": "2.0", "method": method, "params": params});
        self.server.feed(format!("{message}\n"));
    }

    /// Returns the request's id.
    pub(super) fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        let id = self.last_id;
        let message = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
        self.server.feed(format!("{message}\n"));
        id
    }

    /// Fails if standard output holds a line that is not JSON.
    pub(super) fn ask(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        let reply = |server: &Running| server.json_lines().into_iter().find(|it| it["id"] == id);
        self.server.wait_until("reply", |it| reply(it).is_some());
        reply(&self.server).unwrap()
    }

    /// The tool's text, or its error.
    pub(super) fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let reply = self.ask("tools/call", json!({"name": tool, "arguments": arguments}));
        let text = reply["result"]["content"][0]["text"].as_str();
        let text = text.unwrap_or_else(|| panic!("no text: {reply}")).into();
        match reply["result"]["isError"].as_bool() {
            Some(true) => Err(text),
            _ => Ok(text),
        }
    }
}
