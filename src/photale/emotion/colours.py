"""Each emotion's colour, from the most lifting emotion to the heaviest."""

COLOURS = {
    "excitement": "#e2622b",
    "joy": "#dd9c12",
    "amusement": "#b5a019",
    "love": "#d1506f",
    "pride": "#a3589e",
    "awe": "#6b5fc0",
    "surprise": "#1f9bb0",
    "calm": "#4f9a72",
    "neutral": "#968d80",
    "nostalgia": "#a47548",
    "sadness": "#4f74a8",
    "fear": "#5d6273",
    "anger": "#b3362d",
}
