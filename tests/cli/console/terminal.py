"""A command in a pseudo-terminal, and the screen that a person would see."""

import os
import signal
import sys
import time

import pexpect
import pyte

UP, TAB, CTRL_C, CTRL_D, CTRL_R, ALT_ENTER = "\x1b[A", "\t", "\x03", "\x04", "\x12", "\x1b\r"


class Terminal:
    def __init__(self, *arguments):
        self.screen = pyte.Screen(120, 400)
        self.raw = ""
        self._stream = pyte.Stream(self.screen)
        self.child = pexpect.spawn(
            sys.executable,
            list(map(str, arguments)),
            dimensions=(self.screen.lines, self.screen.columns),
            encoding="utf-8",
            env=os.environ | {"TERM": "xterm-256color", "NO_COLOR": ""},
            # A test run that was started in the background ignores Ctrl-C, and would pass that on.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.child.delaybeforesend = None
        self.screen.write_process_input = self.child.send

    @property
    def lines(self):
        rows = (self.screen.buffer[row] for row in sorted(self.screen.buffer))
        return [text for row in rows if (text := _text(row))]

    @property
    def text(self):
        return "\n".join(self.lines)

    def press(self, keys):
        self.child.send(keys)

    def wait(self, condition):
        deadline = time.monotonic() + 90
        while not condition():
            assert time.monotonic() < deadline, self.text
            try:
                output = self.child.read_nonblocking(65536, 0.05)
            except pexpect.TIMEOUT:
                continue
            self.raw += output
            self._stream.feed(output)

    def wait_for(self, text):
        self.wait(lambda: text in self.text)

    def wait_for_prompt(self, after=0):
        self.wait(lambda: self.lines[after:][-1:] in (["cypher>"], ["write>"]))

    def run(self, keys):
        """What the keys put on the screen before the next prompt."""
        shown = len(self.lines) - 1
        self.press(keys)
        self.wait_for_prompt(after=shown + 1)
        return "\n".join(self.lines[shown:-1])

    def exit_code(self):
        self.child.expect(pexpect.EOF, timeout=90)
        self.raw += self.child.before
        self.child.close()
        return self.child.exitstatus


def _text(row):
    return "".join(row[column].data for column in range(max(row, default=-1) + 1)).rstrip()
