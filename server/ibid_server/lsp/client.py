"""What an editor says of itself in `initializationOptions`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Client:
    has_commands: bool = False
    """Whether it has ibid's actions as commands of its own, and opens `ibid:` URIs, as the extension does."""
    brief_hover: bool = False
    """Whether the hover leaves out what the language's own server shows."""
    wants_status: bool = False
    """Whether it takes `ibid/statusChanged`."""

    @classmethod
    def of(cls, given: object) -> "Client":
        options = given if isinstance(given, dict) else {}
        keys = ("clientCommands", "briefHover", "statusNotifications")
        return cls(*(options.get(key) is True for key in keys))
