"""The changes that a person makes to a story. Each gives a new scene, and marks what is now their own."""

from dataclasses import replace
from pathlib import Path

from photale.emotion.emotions import shares
from photale.emotion.wishes import Wish, read_wishes
from photale.errors import InputError
from photale.narration.about import check_length
from photale.photos.album import Album
from photale.story import Own, Scene, Story


def sketch(album: Album) -> Story:
    """A story of the album's photos that has no words yet."""
    scenes = tuple(Scene(str(photo), chapter=album.chapters.get(photo)) for photo in album.photos)
    folder = None if all(photo.is_absolute() for photo in album.photos) else str(Path.cwd())
    return Story(scenes, 0, "we", dateline=album.dateline, left_out=album.left_out, folder=folder)


def wished(scene: Scene, wish: Wish) -> Scene:
    """With the emotion that a person asks for, or with none, for the generator to choose."""
    asked = {} if wish is None else shares(wish)
    return _marked(replace(scene, emotion="+".join(asked), distribution=asked), "emotion", bool(asked))


def wish_of(scene: Scene) -> Wish:
    """A story file may have been edited: where `emotion` names what `distribution` lacks, the name counts."""
    named = scene.distribution and set(scene.emotion.split("+")) <= set(scene.distribution)
    wish, *more = read_wishes(scene.distribution if named else scene.emotion)
    if more:
        raise InputError(f"{scene.emotion!r} is more than one emotion: to blend two, write joy+sadness")
    return wish


def with_sentence(scene: Scene, sentence: str | None) -> Scene:
    """With a person's sentence. The one before stays on offer. None gives the sentence back to the narrator."""
    if not (sentence := checked(sentence, "sentence")):
        return _marked(scene, "sentence", False)
    if sentence != scene.sentence:
        others = dict.fromkeys(text for text in (scene.sentence, *scene.alternatives) if text and text != sentence)
        scene = replace(scene, sentence=sentence, alternatives=tuple(others)[:5], scores={})
    return _marked(scene, "sentence", True)


def with_caption(scene: Scene, caption: str | None) -> Scene:
    """With a person's caption. None has the photo captioned again at the next telling."""
    caption = checked(caption, "caption")
    return _marked(replace(scene, caption=caption or "", events={}), "caption", bool(caption))


def checked(text: str | None, name: str) -> str | None:
    """A person's words as they typed them, or None if they are blank."""
    check_length(text, name)
    return (text or "").strip() or None


def _marked(scene: Scene, part: Own, own: bool) -> Scene:
    return replace(scene, own=tuple(sorted({*scene.own, part} if own else {*scene.own} - {part})))
