import subprocess
import sys

from tests.support.devloop import PATIENCE

# Like a signal that comes just before the read, `interrupt_main` is noted and interrupts no system call.
ASKING = """
import _thread, threading
from devloop_cli.terminal.output import ask

threading.Timer(0.2, _thread.interrupt_main).start()
ask("Go on?")
"""


def test_ctrl_c_at_a_prompt_does_not_wait_for_enter():
    with subprocess.Popen([sys.executable, "-c", ASKING], stdin=subprocess.PIPE, stderr=subprocess.PIPE) as asking:
        asking.wait(PATIENCE)

        assert b"KeyboardInterrupt" in asking.stderr.read()
