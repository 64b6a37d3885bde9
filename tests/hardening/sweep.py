"""Bad values in the likeness of a good one, good ones in other forms, and what a call makes of each."""

import re
from functools import partial
from pathlib import Path

import numpy as np

NEVER = {"NaN": np.nan, "infinity": np.inf, "-infinity": -np.inf, "huge": 1e30, "-huge": -1e30, "endless": 10**400}
NEVER |= {"complex": 1j, "text": "much", "an object": object()}
TAKEN = {("depth", "infinity"), ("depth", "huge"), ("solid", "huge"), ("solid", "-huge")}  # the sky, and true
TAKEN |= {("ids", "too wide"), ("groups", "too wide")}  # a number may be listed twice


def is_numeric(value):
    return isinstance(value, int | float | list | tuple) and np.asarray(value).dtype.kind in "if"


def spoiled(good):
    """Bad values in the likeness of a good one, by what is wrong with each."""
    if not is_numeric(good):
        return {"NaN": np.nan, "a list": [[1, 2], [3, 4]], "an object": object(), "an array": np.ones((2, 2))}
    if np.ndim(good) == 0:
        return NEVER | {"a table": [[good] * 5] * 5}
    found = {"too deep": [[good]], "ragged": [good, 1], "too wide": np.concatenate([good] * 7, axis=-1)}
    for name, value in NEVER.items():
        array = np.array(good, object)
        array.flat[-1] = value
        found[name] = array.tolist()
    return found


def disguised(good):
    """The same value in other forms."""
    if isinstance(good, Path):
        return {"text": str(good)}
    if isinstance(good, bool):
        return {"NumPy's": np.bool_(good), "a number": int(good)}
    if not is_numeric(good):
        return {}
    array = np.array(good)
    if array.ndim == 0:
        kinds = (np.int64, np.uint8) + (np.float16, np.float32, np.float64, int) * isinstance(good, float)
        return {kind.__name__: kind(good) for kind in kinds if 0 <= good < 256 and good % 1 == 0} | {"an array": array}
    frozen = array.copy()
    frozen.flags.writeable = False
    with np.errstate(all="ignore"):
        forms = {kind: array.astype(kind) for kind in ("i1", "u1", "u8", ">i4", "f2", "f4", "f8", ">f8")}
    forms = {kind: it for kind, it in forms.items() if np.array_equal(it, array)}
    return forms | {"strided": array.repeat(2, -1)[..., ::2], "by column": np.asfortranarray(array), "frozen": frozen}


def refusal(call, key):
    """What is wrong with the way that a call fails, if anything."""
    try:
        call()
    except ValueError as error:
        return None if re.search(rf"\b{key}\b", str(error)) else f"not named in {str(error)!r:.120}"
    except Exception as error:
        return repr(error)[:120]
    return "taken"


def refusal_faults(function, good):
    """What is wrong with how `function` takes each of its `good` arguments, spoiled in each way."""
    cases = [(key, *case) for key, value in good.items() for case in spoiled(value).items()]
    faults = {
        (key, label): refusal(partial(function, **good | {key: bad}), key)
        for key, label, bad in cases
        if (key, label) not in TAKEN
    }
    return {which: fault for which, fault in faults.items() if fault}


def form_faults(outcome, good):
    """The forms of each `good` argument that change what `outcome` returns, which is never text."""

    def tried(**changes):
        try:
            return outcome(**good | changes)
        except Exception as error:
            return repr(error)[:120]

    expected = outcome(**good)
    found = {(key, label): tried(**{key: it}) for key, value in good.items() for label, it in disguised(value).items()}
    return {which: it if isinstance(it, str) else "differs" for which, it in found.items() if it != expected}


def sweep(function, good, state, result=lambda _: None):
    """Both, for a host's adapter. No refusal may change `state()`, and `result` makes something to compare."""
    before = state()
    assert not (faults := refusal_faults(function, good)), faults
    assert state() == before
    assert not (faults := form_faults(lambda **given: result(function(**given)), good)), faults
