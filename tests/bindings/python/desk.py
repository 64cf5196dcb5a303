"""A real program to act on. It reports each event as a line of JSON, and carries out each line that it is sent."""

import json
import queue
import sys
import threading
import tkinter

root = tkinter.Tk()
root.title(sys.argv[1])
root.geometry(sys.argv[2])
canvas = tkinter.Canvas(root, background="#204060", highlightthickness=0)
canvas.place(x=0, y=0, relwidth=1, relheight=1)
text = tkinter.Text(root, insertontime=60, insertofftime=60)
text.place(x=20, y=200, width=360, height=80)
commands = queue.Queue()


def report(*words):
    print(json.dumps(words), flush=True)


def count_down(left, step_ms):
    """Changes one digit, and ends green."""
    canvas.delete("all")
    canvas.create_text(300, 20, text=str(left % 10), fill="white")
    root.after(step_ms, count_down, left - 1, step_ms) if left else canvas.configure(background="#00c000")


def carry_out_commands():
    while not commands.empty():
        result = eval(commands.get())
        root.update()
        root.winfo_pointerxy()  # A round trip, after which the server has drawn everything.
        report("result", result)
    root.after(2, carry_out_commands)


for event in ("ButtonPress", "ButtonRelease", "B1-Motion", "Double-Button-1", "Shift-Button-1"):
    canvas.bind(f"<{event}>", lambda at, name=event: report(name, at.num, at.x, at.y))
for keys in ("Control-s", "Control-S", "F5", "Control-exclam"):
    root.bind(f"<{keys}>", lambda _, name=keys: report(name))
threading.Thread(target=lambda: [commands.put(line) for line in sys.stdin], daemon=True).start()
root.wait_visibility()
carry_out_commands()
root.mainloop()
