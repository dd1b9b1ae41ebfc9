from tests.service.conftest import venue  # noqa: F401
