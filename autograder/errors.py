"""The one error that users are meant to see."""


class Refusal(Exception):
    """The job can't be done as asked. The message names the cause and says what to do next."""
