"""Runs the real `fogbank` command, and answers questions about its studio between frames.

Each line of standard input is an expression. Its value is printed as JSON once all input so far has been handled.
It changes nothing: the tests act only through the keyboard, the pointer and files.
"""

import json
import queue
import signal
import sys
import threading

import numpy as np
from imgui_bundle import imgui

from fogbank.app.cli import main
from fogbank.app.studio.studio import Studio
from fogbank.gpu import native
from fogbank.gpu.window import glfw

WIDGETS = (
    "button invisible_button selectable begin_combo checkbox slider_float slider_int drag_float3 input_text_with_hint"
)
questions, spots, words, read_backs = queue.SimpleQueue(), {}, [], []
waiting = []  # a question, and how many frames with no input have passed since it was asked


def watch(owner, name, note):
    real = getattr(owner, name)

    def watched(*arguments, **options):
        corner = name == "begin_combo" and tuple(imgui.get_cursor_screen_pos())  # an open one hides its own place
        result = real(*arguments, **options)
        note(arguments, corner)
        return result

    setattr(owner, name, watched)


def note_spot(arguments, corner):
    box = (
        (*corner, corner[0] + 20, corner[1] + 10)
        if corner
        else (*imgui.get_item_rect_min(), *imgui.get_item_rect_max())
    )
    spots[arguments[0].rpartition("#")[2].encode("ascii", "ignore").decode().strip()] = box


def answer(arguments, _):
    (studio,) = arguments
    if not waiting and not questions.empty():
        waiting[:] = questions.get(), 0
    if waiting:
        waiting[1] = 0 if len(imgui.get_current_context().input_events_queue) else waiting[1] + 1
        glfw.post_empty_event()
        if waiting[1] > 3:
            names = {"studio": studio, "session": studio.session, "scene": studio.session.scene, "np": np}
            names |= {"spots": spots, "words": words, "read_backs": read_backs}
            print("answer", json.dumps(eval(waiting[0], names), default=lambda array: array.tolist()), flush=True)
            waiting.clear()
    spots.clear()
    words.clear()


def listen():
    for line in open(0, closefd=False):  # noqa: SIM115
        questions.put(line)


for widget in WIDGETS.split():
    watch(imgui, widget, note_spot)
watch(imgui, "text_unformatted", lambda arguments, _: words.append(arguments[0]))
watch(native, "read_buffer", lambda arguments, _: read_backs.append(arguments[2].nbytes))
watch(Studio, "frame", answer)
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell ignores it in background jobs
threading.Thread(target=listen, daemon=True).start()
sys.exit(main())
