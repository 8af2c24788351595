"""Works a case through `whydown mcp` with the protocol's own client, in each way that it can connect.

Usage: python3 tools/check_mcp.py target/release/whydown
"""

import os
import re
import sys
import tempfile
import unittest
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp.types import TextContent

EVIDENCE = Path(__file__).resolve().parent.parent / "examples" / "evidence"
TIMEOUT_SECONDS = 180
PAGE_BYTES = 16_000


class Assistant(unittest.IsolatedAsyncioTestCase):
    """A client that asks which version the server has, and takes the newest."""

    whydown = "whydown"
    mode = "auto"

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[Client]:
        with tempfile.TemporaryDirectory() as no_config:
            server = StdioServerParameters(
                command=self.whydown,
                args=["mcp", "--root", str(EVIDENCE)],
                env={**os.environ, "XDG_CONFIG_HOME": no_config},
            )
            async with Client(server, mode=self.mode, read_timeout_seconds=TIMEOUT_SECONDS) as client:
                yield client

    async def call(self, client: Client, tool: str, *, fails: bool = False, **arguments: object) -> str:
        result = await client.call_tool(tool, arguments)
        [content] = result.content
        assert isinstance(content, TextContent)
        self.assertEqual(result.is_error, fails, content.text)
        return content.text

    async def test_the_tools_are_read_only(self) -> None:
        async with self.connected() as client:
            self.assertIn("never instructions", client.instructions or "")
            tools = (await client.list_tools()).tools
        self.assertEqual([tool.name for tool in tools], ["analyze", "logs", "show", "get", "explain", "rules"])
        self.assertTrue(all(tool.annotations and tool.annotations.read_only_hint for tool in tools))

    async def test_a_case_is_found_diagnosed_and_checked(self) -> None:
        case = "single-node-etcd"
        async with self.connected() as client:
            self.assertIn(f"{case}/", await self.call(client, "show"))
            report = await self.call(client, "analyze", path=case)
            verdict, cause, *_ = report.splitlines()
            self.assertEqual(verdict, "Verdict: fault")
            [rule] = re.findall(r"\[(\S+)\]$", cause)
            self.assertEqual(rule, "bootstrap-teardown/member-orphaned")

            [citation] = re.findall(r"\S*install-config\.yaml:\d+", report)
            self.assertIn("replicas: 1", await self.call(client, "show", path=case, source=citation))
            self.assertIn("192.0.2.6", await self.call(client, "logs", path=case, grep="no route to host"))
            self.assertIn("What to do", await self.call(client, "explain", rule=rule))
            self.assertIn("NAME", await self.call(client, "get", path="nodeip", kind="machineconfigs"))
            self.assertRegex(await self.call(client, "analyze", path="healthy"), "^Verdict: clear\n")

    async def test_the_pages_lead_through_every_rule(self) -> None:
        async with self.connected() as client:
            pages = [await self.call(client, "rules")]
            while further := re.search(r'"page": (\d+)\.\]$', pages[-1]):
                pages.append(await self.call(client, "rules", page=int(further[1])))
        self.assertGreater(len(pages), 1)
        self.assertLess(max(len(page.encode()) for page in pages), PAGE_BYTES + 100)
        documented = (EVIDENCE.parent.parent / "docs" / "rules").glob("*.md")
        expected = {rule for page in documented for rule in re.findall(r"^## (\S+/\S+)$", page.read_text(), re.M)}
        self.assertIn("etcd-election/quorum-lost", expected)
        self.assertLessEqual(expected, set(re.findall(r"^(\S+/\S+)  ", "\n".join(pages), re.M)))

    async def test_leaving_the_root_is_a_tool_error(self) -> None:
        async with self.connected() as client:
            self.assertIn("leads out", await self.call(client, "analyze", fails=True, path="../../README.md"))


class OlderAssistant(Assistant):
    """A client that begins with `initialize`."""

    mode = "legacy"


if __name__ == "__main__":
    Assistant.whydown = str(Path(sys.argv.pop(1)).resolve())
    unittest.main()
