"""The errors that Photale raises on purpose. Each message is one line, fit to show to a user."""


class PhotaleError(Exception):
    """Base of both kinds of error."""


class InputError(PhotaleError, ValueError):
    """A photo, an option or a data file cannot be used."""


class ModelError(PhotaleError, RuntimeError):
    """A model is missing, damaged or cannot be prepared."""
