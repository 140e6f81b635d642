import pytest

from photale.captioning.tidy import tidy


@pytest.mark.parametrize(
    ("raw", "whole", "caption"),
    [
        ("A dog sits on a man's lap", True, "A dog sits on a man's lap."),
        ('A crowd under a tent that says "Class Parks"', True, "A crowd under a tent."),
        ("A cake with the words Happy Birthday on it", True, "A cake."),
        ("A crowd with banners that say Go Home", True, "A crowd with banners."),
        ("A nurse with a name tag pours tea", True, "A nurse with a name tag pours tea."),
        ('A shelf of toys including "Rex"', True, "A shelf of toys."),
        ("A woman reading a book", True, "A woman reading a book."),
        ("A woman reads a book", True, "A woman reads a book."),
        ("A shop with a sign that reads Open", True, "A shop with a sign."),
        ("A table with cups, plates, forks, forks, forks, and a", False, "A table with cups, plates, forks."),
        ("A man on a boat with a red and", False, "A man on a boat."),
    ],
)
def test_tidy(raw, whole, caption):
    assert tidy(raw, whole) == caption
