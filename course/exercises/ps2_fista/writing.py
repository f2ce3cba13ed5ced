"""Short ways to write the declared answers."""


def returning(parameters: str, *expressions: str) -> list[str]:
    """A one-line function for each expression. They may use the soft-threshold `S`."""
    helper = "def S(z, gamma):\n    return np.sign(z) * np.maximum(np.abs(z) - gamma, 0)\n"
    return [f"{helper}def f({parameters}):\n    return {each}" for each in expressions]
