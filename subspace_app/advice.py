"""The line that says what is wrong with a result, with a button for the remedy."""

import html

import streamlit as st

import subspace_core as sc
from subspace_app import controls, running, state
from subspace_core.diagnosis.finding import Finding
from subspace_core.result import Result


def _findings(page: str, result: Result) -> list[Finding]:
    memory, request = state.session().memory, repr(("diagnosis", result.data.digest, result.recipe))
    if memory.get(("findings", page), ("",))[0] != request:
        memory["findings", page] = request, running.quietly(request, lambda listen: sc.diagnose(result, listen))
    return memory["findings", page][1]


def _offer(page: str, finding: Finding) -> None:
    words = html.escape(finding.text)
    st.html(f'<div class="advice trouble" role="status" title="{words}">{words}</div>', width="content")
    if finding.remedy:
        arguments = page, finding.recipe
        key = f"remedy-{finding.rule}"
        st.button(
            finding.remedy, key=key, icon=":material/healing:", size="small", on_click=controls.adopt, args=arguments
        )


def show(page: str, result: Result) -> None:
    try:
        findings = _findings(page, result)
    except sc.InputError:  # the server is too busy for it
        return
    if not findings:
        st.html('<div class="advice" role="status">No common trouble was found in this result.</div>')
        return
    _offer(page, findings[0])
    if others := findings[1:]:
        with st.popover(f"{len(others)} more", size="small"):
            for finding in others:
                _offer(page, finding)
