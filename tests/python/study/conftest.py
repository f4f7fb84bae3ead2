from measure.conftest import prism, server

__all__ = ["prism", "server"]
