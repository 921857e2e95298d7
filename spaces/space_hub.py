"""Creating or updating a Space on the Hub, with its records repository."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import click
from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, SpaceHardware, get_token
from huggingface_hub.errors import (
    EntryNotFoundError,
    RepositoryNotFoundError,
    RevisionNotFoundError,
)
from space_bundle import Bundle
from space_errors import NEW_TOKEN, DeployError, explained

from solver.cli import warn

RECORDS_VARIABLE = "MWP_RECORDS_REPO"
MODELS_VARIABLE = "MWP_MODELS"
TOKEN_SECRET = "HF_TOKEN"
MAX_NAME_LENGTH = 96
KEPT_FILES = {".gitattributes"}  # the Hub's own list of what it stores as large files


@dataclass
class Settings:
    """What the operator asked for. None keeps what an existing Space has."""

    hardware: str | None = None
    private: bool | None = None
    models: list[str] | None = None
    records: str | None = None  # "" for no records
    records_token: str | None = field(default=None, repr=False)
    replace: bool = False


class Space:
    def __init__(self, space_id: str) -> None:
        self.id = space_id
        self.token = get_token() or ""
        if not self.token:
            raise DeployError(f"No Hugging Face token was found. {NEW_TOKEN} and set HF_TOKEN to it.")
        self.api = HfApi(token=self.token)
        self.changed = False
        with explained(f"read the Space {space_id}"):
            self.api.whoami()
            exists = self.api.repo_exists(space_id, repo_type="space")
            self.info = self.api.space_info(space_id) if exists else None
            self.variables = self.api.get_space_variables(space_id) if exists else {}
            self.has_secret = exists and TOKEN_SECRET in self.api.get_space_secrets(space_id)
        self.files = {file.rfilename for file in self.info.siblings or []} if self.info else set()
        runtime = self.info.runtime if self.info else None
        self.hardware = runtime and (runtime.requested_hardware or runtime.hardware)

    def deploy(self, settings: Settings, bundle_for: Callable[[str], Bundle]) -> None:
        """All that can be checked is checked before the first change, and the app's files go last."""
        holds_the_app = "solver/__init__.py" in self.files
        if self.files - {*KEPT_FILES, "README.md"} and not holds_the_app and not settings.replace:
            raise DeployError(f"The Space {self.id} holds another app. --replace deletes its files.")
        hardware = settings.hardware or self.hardware or "cpu-basic"
        bundle = bundle_for(hardware)
        records = settings.records
        if records is None:
            records = self._variable(RECORDS_VARIABLE) if holds_the_app else f"{self.id}-records"
        if len(records.partition("/")[2]) > MAX_NAME_LENGTH:
            raise DeployError(f"{records} is too long a name. Choose another with --records.")
        secret = self._choose_secret(settings.records_token, records)
        for model in settings.models or []:
            self._check_model(model, secret)

        self._create_or_adjust(hardware, settings.private)
        self._set_up_records(records, secret)
        if settings.models is not None:
            self._set_variable(MODELS_VARIABLE, ",".join(settings.models))
        self._upload(bundle)

    @property
    def page(self) -> str:
        return f"{self.api.endpoint}/spaces/{self.id}"

    def _choose_secret(self, records_token: str | None, records: str) -> str | None:
        """The token to store in the Space, or None to leave its secret as it is."""
        if records_token or self.has_secret or not records:
            return records_token
        if self.token.startswith("hf_oauth_"):
            raise DeployError(
                "Your token comes from a browser login and expires, so it cannot keep the records. "
                f"{NEW_TOKEN} and set MWP_RECORDS_TOKEN to it, or pass --no-records."
            )
        return self.token

    def _check_model(self, model: str, secret: str | None) -> None:
        repo, _, revision = model.partition("@")
        # A stored secret cannot be read back, so the operator's token stands in for it.
        token: str | bool = secret or (self.has_secret and self.token)
        with explained(f"read the model {model}"):
            try:
                commit = self.api.model_info(repo, revision=revision or None, token=token).sha
                path = self.api.hf_hub_download(repo, "config.json", revision=commit, token=token)
                is_ours = json.loads(Path(path).read_bytes())["model_type"] == "mwp-solver"
            except (RepositoryNotFoundError, RevisionNotFoundError):
                raise DeployError(
                    f"The model {model} does not exist, or the Space could not read it."
                ) from None
            except (EntryNotFoundError, ValueError, KeyError, TypeError):
                is_ours = False
        if not is_ours:
            raise DeployError(f"{model} is not a checkpoint of this solver. Make one with `python -m train`.")

    def _create_or_adjust(self, hardware: str, private: bool | None) -> None:
        with explained(f"host the Space {self.id} on {hardware}"):
            if self.info is None:
                self.api.create_repo(
                    self.id,
                    repo_type="space",
                    space_sdk="gradio",
                    space_hardware=SpaceHardware(hardware),
                    private=private,
                )
                return
            if private is not None and private != self.info.private:
                self.api.update_repo_settings(self.id, repo_type="space", private=private)
            if hardware != (self.hardware or "cpu-basic"):
                self.api.request_space_hardware(self.id, SpaceHardware(hardware))
                self.changed = True

    def _set_up_records(self, records: str, secret: str | None) -> None:
        if records:
            with explained(f"keep records in the data set {records}"):
                self.api.create_repo(records, repo_type="dataset", private=True, exist_ok=True)
                self.api.auth_check(records, repo_type="dataset", token=secret, write=True)
            click.echo(f"Records are kept in {self.api.endpoint}/datasets/{records}", err=True)
        else:
            warn("The leaderboard's results will be lost at each restart. --records USER/NAME keeps them.")
        if secret:
            with explained(f"set the secret {TOKEN_SECRET}"):
                self.api.add_space_secret(self.id, TOKEN_SECRET, secret)
            self.changed = True
        if secret == self.token:
            warn(
                f"Your own token is now the Space's secret {TOKEN_SECRET}. A token limited to the records is "
                "safer: set MWP_RECORDS_TOKEN to one and deploy again."
            )
        self._set_variable(RECORDS_VARIABLE, records)

    def _variable(self, name: str) -> str:
        return self.variables[name].value if name in self.variables else ""

    def _set_variable(self, name: str, value: str) -> None:
        if value == self._variable(name):
            return  # every change restarts the Space
        with explained(f"set the variable {name}"):
            if value:
                self.api.add_space_variable(self.id, name, value)
            else:
                self.api.delete_space_variable(self.id, name)
        self.changed = True

    def _upload(self, bundle: Bundle) -> None:
        """One commit, so that a broken upload leaves the running app as it was."""
        click.echo(
            f"Uploading {len(bundle)} files, {sum(map(len, bundle.values())) / 1e6:.1f} MB...", err=True
        )
        operations: list[CommitOperationAdd | CommitOperationDelete] = [
            *(CommitOperationDelete(name) for name in sorted(self.files - KEPT_FILES - set(bundle))),
            *(CommitOperationAdd(name, content) for name, content in bundle.items()),
        ]
        with explained(f"upload to {self.id}"):
            commit = self.api.create_commit(self.id, operations, repo_type="space", commit_message="Deploy")
        self.changed |= self.info is None or commit.oid != self.info.sha
