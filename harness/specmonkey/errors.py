"""The error that users see: a cause and a remedy, with no traceback."""


class UserError(Exception):
    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause}\n{remedy}")
        self.cause = cause
        self.remedy = remedy
