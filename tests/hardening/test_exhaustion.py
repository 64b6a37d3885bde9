"""Exhausted GPU memory leaves nothing half made."""

import itertools

import wgpu
from hardening.battle import Battle, is_alike

from fogbank.gpu import gpu


def test_whichever_allocation_fails_the_game_goes_on(monkeypatch):
    made, failing = 0, -1

    def counted(create):
        def call(**described):
            nonlocal made
            made += 1
            if made == failing:  # in wgpu's words
                raise wgpu.GPUValidationError("Validation Error\n\nCaused by:\n    Not enough memory left.")
            return create(**described)

        return call

    for name in ("create_buffer", "create_texture"):
        monkeypatch.setattr(gpu().device, name, counted(getattr(gpu().device, name)))
    expected, faults = Battle().play(), {}
    for turn in itertools.count(1, 2):
        failing, battle = -1, Battle()
        failing = made + turn
        try:
            faults[turn] = not is_alike(battle.play(), expected) and "differs"
        except Exception as error:
            faults[turn] = repr(error)
        if made < failing:
            break
    assert turn > 40 and not {turn: fault for turn, fault in faults.items() if fault}
