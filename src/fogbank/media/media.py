"""All the media of one world, as shaders see them."""

from typing import Protocol

import numpy as np

from fogbank.gpu import Bindings, Kernel, Record, gpu, kernel, sampler, struct
from fogbank.media.features import Features, smoke_features
from fogbank.media.haze import Air
from fogbank.media.noise import noise_bindings
from fogbank.media.pages import MAX_BODIES, Pages
from fogbank.media.volumes import MAX_VOLUMES, Volumes

MAX_BOXES = MAX_BODIES + MAX_VOLUMES


class CloudCover(Protocol):
    """What queries need of a world's clouds, which a later package keeps."""

    @property
    def query_features(self) -> Features: ...

    def boxes(self) -> np.ndarray: ...


class Media:
    def __init__(self) -> None:
        self.pages = Pages()
        self.volumes = Volumes()
        self.air = Air()
        self.clouds: CloudCover | None = None  # None while none is left
        self.boxes = np.zeros((0, 2, 3))  # replaced, never edited, when any of them changes
        self.caution, self.mixed, self.styled = 1.0, False, False
        self.speed = 0.0  # of the fastest billows, in m/s
        self.time = 0.0
        self.upheavals = 0  # counts changes that are more than slow rolling, and so outdate cached light
        self._laid_out: tuple[np.ndarray, np.ndarray] = self.pages.bodies, self.volumes.boxes
        self._header = Record("media", struct("media/boxes.wgsl", "Media"))
        self._boxes = Record("boxes", struct("media/boxes.wgsl", "Box"), MAX_BOXES)
        self.bindings = Bindings(media=self._header, boxes=self._boxes, clamping=sampler(), **noise_bindings())
        self.bindings.update(self.pages.bindings | self.volumes.bindings | self.air.bindings)

    def publish(self, time: float, upheaval: bool) -> None:
        """Tell shaders of what has changed in the pages and the volumes."""
        bodies, volumes = self.pages.bodies, self.volumes.boxes
        if bodies is not self._laid_out[0] or volumes is not self._laid_out[1]:
            self._laid_out, upheaval = (bodies, volumes), True
            self.boxes = np.concatenate([np.stack([bodies["low"], bodies["high"]], axis=1), volumes])
            rows = self._boxes.values[: len(self.boxes)]
            rows[: len(bodies)] = bodies
            rows["low"], rows["high"] = self.boxes[:, 0], self.boxes[:, 1]
            self._boxes.write(rows)
        self._header.set(
            bodies=len(bodies),
            boxes=len(self.boxes),
            styled=self.styled,
            caution=self.caution,
            per_pool=1 / np.array(self.pages.field.size),
        )
        self.time = time
        self.upheavals += upheaval

    def features(self) -> dict[str, bool]:
        """Constants that leave out of a shader the code for what is absent."""
        billows, volumes = len(self.pages.bodies) > 0, len(self.volumes.boxes) > 0
        boxes = {"HAS_BILLOWS": billows or not volumes, "HAS_VOLUMES": volumes, "HAS_BOXES": billows or volumes}
        styled = self.styled if gpu().software else self.mixed  # a GPU skips that code at no cost
        return {**boxes, "MIXED": self.mixed, "STYLED": styled, "CLOUD_SHADOWS": False, **self.air.features}

    def kernel(self, path: str, entry: str = "main", **constants: int) -> Kernel:
        """A shader that marches."""
        clouds = self.clouds.query_features if self.clouds else {}
        return kernel(path, entry, **self.features(), HAS_CLOUDS=bool(clouds), **clouds, **constants)

    def general_kernel(self, path: str, entry: str, **constants: int) -> Kernel:
        """The same in one form for any smoke and, if there are clouds, for any clouds."""
        clouds = {name: value or True for name, value in self.clouds.query_features.items()} if self.clouds else {}
        features = {**self.features(), **smoke_features(mixed=True)}
        return kernel(path, entry, **features, HAS_CLOUDS=bool(clouds), **clouds, **constants)
