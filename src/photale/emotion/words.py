"""The everyday words and emoji that name each emotion."""

_NAMES = {
    "joy": """happy happiness happily joyful joyous glad cheerful cheery delight delighted merry pleased bliss
        blissful upbeat sunny festive good positive fun 😀 😃 😄 😁 😊 ☺ 🙂 😺 😸 🌞 ☀ 👍 :) :-)""",
    "love": """loving loved lovely romantic romance tender tenderness affection affectionate warm sweet fond caring
        grateful gratitude thankful cute heartwarming touched ❤ ♥ 🧡 💛 💚 💙 💜 🤍 🩷 💕 💖 💗 💓 💞 💘 😍 🥰 😘
        😻 🤗 🙏 🫶 <3""",
    "excitement": """excited exciting thrill thrilled thrilling eager enthusiastic enthusiasm energetic adventurous
        adventure anticipation hopeful hope ecstatic elated 🤩 🥳 🎉 🎊 🙌 🔥""",
    "amusement": """amused amusing funny humor humour humorous silly playful laugh laughing laughter hilarious comic
        goofy lol haha 😂 🤣 😆 😅 😜 😝 😛 🤪 😹 🤭 😉 :d""",
    "awe": """awed awesome awestruck amazed amazing amazement wonder impressed admiration inspired majestic epic
        wow 🤯 ✨ 🌟""",
    "pride": "proud proudly triumph triumphant accomplished confident 💪 🏆 🥇 😎 👏",
    "calm": """calmness peace peaceful relaxed relaxing serene serenity tranquil quiet content contentment cozy cosy
        chill gentle relief relieved 😌 🧘 🕊 😴""",
    "nostalgia": "nostalgic wistful sentimental reminiscent longing homesick reflective 🥹 🕰",
    "surprise": "surprised surprising shock shocked astonished astonishment startled stunned 😮 😲 😯 😳 🙀",
    "sadness": """sad sadly unhappy sorrow sorrowful grief grieving mournful melancholy melancholic gloomy somber sombre
        solemn blue down lonely disappointed disappointment heartbroken depressed upset crying tearful
        😢 😭 😞 😔 😥 😿 ☹ 🙁 🥺 💔 :( :-(""",
    "fear": """scared scary afraid fearful frightened terrified spooky creepy nervous anxious anxiety worried worry
        tense suspense panic horror 😱 😨 😰 😟 😬 😧 👻""",
    "anger": """angry mad furious rage annoyed annoyance irritated frustrated frustration grumpy cross disgust
        disgusted 😠 😡 🤬 😤 👿 😾 🙄 😒""",
    "neutral": "plain none factual 😐 😑 😶",
}

WORDS: dict[str, tuple[str, ...]] = {
    word: (emotion,) for emotion, words in _NAMES.items() for word in (emotion, *words.split())
} | dict.fromkeys(("bittersweet", "🥲"), ("joy", "sadness"))
