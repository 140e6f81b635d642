"""Tell the 30 real VIST test sequences with a note, and count what those and the plain stories get wrong.

python benchmarks/stories.py evaluation/stories.jsonl > noted.jsonl

The checks here are written apart from the narrator's own rules, so that they can catch those out.
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path

import photale

NOTES = [
    ("A day out with Oluwaseun", ["Oluwaseun"]),
    ("Maya and her brother Tom in Lisbon", ["Maya", "Tom", "Lisbon"]),
    ("Visiting Grandma Joyce in St. Albans", ["Joyce", "St. Albans"]),
    ("Zoë's weekend with Dmitri", ["Zoë", "Dmitri"]),
    ("with Nguyen Thi Hoa, in Kraków", ["Nguyen Thi Hoa", "Kraków"]),
    ("Hunter and Grace, the week before they moved", ["Hunter", "Grace"]),
    ("Saturday with Jean-Luc O'Brien", ["Jean-Luc O'Brien"]),
    ("Priya, Kwame and Sofía in New Orleans", ["Priya", "Kwame", "Sofía", "New Orleans"]),
    ("Back in Reykjavík with cousin DeShawn", ["Reykjavík", "DeShawn"]),
    ("Bill showed everyone around Tulsa", ["Bill", "Tulsa"]),
]
STUFFED = r"(?i)\b(happ|glad|lov|excit|laugh|amaz|proud|peace|nostalg|surpris|sad|nervous|annoy).*\b\1"
OTHER_VOICE = {"i": "we|us|our", "we": "i|me|my", "they": "i|me|my|we|us|our"}
RELATIVE = (
    r"\b(mom|mother|dad|father|parent|son|daughter|brother|sister|wife|husband|aunt|uncle|cousin|grand[mpfsdc]\w+)s?\b"
)


def main(plain_file):
    storyteller = photale.Storyteller()
    checks, capitals = defaultdict(list), []
    for index, line in enumerate(plain_file.read_text("utf-8").splitlines()):
        scenes = tuple(photale.Scene(**scene) for scene in json.loads(line)["scenes"])
        plain, photos = photale.Story(scenes, index, "we"), [scene.photo for scene in scenes]
        about, names = NOTES[index % len(NOTES)]
        noted = storyteller.tell(photos, about=about, voice=list(OTHER_VOICE)[index % 3], seed=index)
        print(noted.to_json(indent=None), flush=True)
        for story in plain, noted:
            told = [scene.sentence for scene in story.scenes]
            whole = all(re.fullmatch(r"[A-Z][^.!?]+[.!]", text.replace("St.", "St")) for text in told)
            checks["stories with five whole sentences, none twice"].append(whole and len(set(told)) == 5)
            checks["sentences with no feeling word twice"] += [not re.search(STUFFED, text) for text in told]
            checks["sentences in the voice"] += [
                not re.search(rf"(?i)\b({OTHER_VOICE[story.voice]})\b", t) for t in told
            ]
        checks["stories with all the note's names"].append(all(name in noted.text for name in names))
        checks["stories without a note that have no relative, placeholder or picture talk"].append(
            not re.search(rf"(?i){RELATIVE}|\[|in th(is|e) (image|photo|picture)", plain.text)
        )
        capitals += re.findall(r"(?<= )[A-Z][\w-]*", plain.text)
    for name, passed in checks.items():
        print(f"{name}: {sum(passed)} of {len(passed)}", file=sys.stderr)
    print("capitalised words inside sentences, without a note:", capitals, file=sys.stderr)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
