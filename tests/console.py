"""A Windows console, as a program: `show COMMAND...` runs a command in it and prints the screen, and `press PID`
presses Ctrl-C in that of another process. `mishaps.py` starts it.
"""

import os
import subprocess
import sys

import win32api
import win32console
import win32file

WIDTH, HEIGHT = 200, 300


def show(*command):
    both = win32file.GENERIC_READ | win32file.GENERIC_WRITE
    screen = win32console.PyConsoleScreenBufferType(win32file.CreateFile("CONOUT$", both, 3, None, 3, 0, None))
    screen.SetConsoleScreenBufferSize(win32console.PyCOORDType(WIDTH, HEIGHT))
    win32console.SetConsoleOutputCP(437)
    output = os.open("CONOUT$", os.O_RDWR)
    status = subprocess.call(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    lines = (screen.ReadConsoleOutputCharacter(WIDTH, win32console.PyCOORDType(0, row)) for row in range(HEIGHT))
    sys.stdout.buffer.write("\n".join(line.rstrip() for line in lines).rstrip().encode())
    return status


def press(pid):
    win32console.FreeConsole()
    win32console.AttachConsole(int(pid))
    win32api.SetConsoleCtrlHandler(lambda event: True, True)
    win32console.GenerateConsoleCtrlEvent(win32console.CTRL_C_EVENT, 0)


if __name__ == "__main__":
    sys.exit({"show": show, "press": press}[sys.argv[1]](*sys.argv[2:]))
