"""Who is submitting: the login on a Space, and elsewhere a typed name and a key that the browser keeps."""

import hashlib
from dataclasses import dataclass

import gradio as gr
from sqlite_utils import Database

from leaderboard.entry import Entry
from leaderboard.errors import RefusedSubmission
from leaderboard.intake.admission import ANONYMOUS
from leaderboard.settings import on_space
from leaderboard.storage import store

COOKIE = "mwp-submitter"
KEY_SCRIPT = f"""if (!document.cookie.includes("{COOKIE}=")) {{
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  document.cookie = `{COOKIE}=${{key}}; max-age=34560000; path=/; samesite=strict`;
}}"""


@dataclass(frozen=True)
class Visitor:
    username: str | None = None  # the Hugging Face login
    owner: str = ""  # the hash of the browser's key

    @classmethod
    def of(cls, request: gr.Request, profile: gr.OAuthProfile | None) -> "Visitor":
        if on_space():
            return cls(profile.username if profile else None)
        key = dict(request.cookies).get(COOKIE) or request.session_hash or ""
        return cls(owner=hashlib.sha256(key.encode()).hexdigest() if key else "")

    def submitter(self, typed: str | None) -> str:
        if not on_space():
            return (typed or "").strip() or ANONYMOUS
        if not self.username:
            raise RefusedSubmission(
                "sign-in", "Sign in with Hugging Face to submit.", "请先用 Hugging Face 账号登录。"
            )
        return self.username

    def entries(self, db: Database) -> list[Entry]:
        """Those that this visitor may withdraw. A typed name proves nothing."""
        column, value = ("submitter", self.username) if on_space() else ("owner", self.owner)
        return store.entries(db, f"{column} = ? and not shipped and not hidden", [value]) if value else []
