"""The words that name a feeling outright. A sentence gets one for each feeling, since a second is only padding."""

_WORDS = {
    "joy": "joy joyful happy happily happier happiest happiness glad gladly delight delighted pleased",
    "love": "love loved loving adored grateful thankful",
    "excitement": "excited exciting excitement excitedly thrill thrilled thrilling eager eagerly",
    "amusement": "amused amusing funny funniest laugh laughs laughed laughing laughter chuckle giggling",
    "awe": "awe awed amazed amazing amazement impressed impressive marveled",
    "pride": "pride proud proudly prouder proudest",
    "calm": "calm calmly calming peace peaceful peacefully relax relaxed relaxing content",
    "nostalgia": "nostalgia nostalgic memories wistful",
    "surprise": "surprise surprised surprising surprisingly unexpected unexpectedly shocked startled",
    "sadness": "sad sadly sadness saddened sorrow disappointed disappointing",
    "fear": "fear afraid scared scary frightened frightening nervous nervously worried worry anxious uneasy",
    "anger": "anger angry annoyed annoying frustrated frustrating frustration irritated irritating",
}

FEELINGS = {word: emotion for emotion, words in _WORDS.items() for word in words.split()}
