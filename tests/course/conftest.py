from tests.drafting import draft  # noqa: F401
