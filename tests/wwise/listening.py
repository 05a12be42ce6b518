"""Hears what the Wwise layer plays."""

from akpy.wwise import AkSoundEngine


def hear(frames):
    """Commit, render, and run the callbacks. Mono comes back as a flat array."""
    assert AkSoundEngine.RenderAudio() == 1
    samples = AkSoundEngine.GetEngine().render(frames)
    AkSoundEngine.RenderAudio()
    return samples[:, 0] if samples.shape[1] == 1 else samples


def level():
    """Return the sample that is reached once the ramps of a change are over."""
    return hear(1024)[-1].astype(float).round(3).tolist()


class Calls(list):
    """A callback that keeps its arguments."""

    def __call__(self, *arguments):
        self.append(arguments)

    def frames_of(self, flag):
        return [info.frame for _, kind, info in self if kind == flag]
