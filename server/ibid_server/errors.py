"""Failures that a user can cure. Each message is one line that names the cause and the cure."""

from ibid_indexer.errors import Code, IbidError, Notice

__all__ = ["Code", "ConfigError", "IbidError", "ModelError", "Notice", "PromptTooLongError", "UsageError"]


class UsageError(IbidError):
    """The request itself is wrong."""


class ConfigError(IbidError):
    """A setting is wrong."""


class ModelError(IbidError):
    """A model server or its model cannot answer."""


class PromptTooLongError(ModelError):
    """The prompt does not fit the model's context."""
