# What scripts/test, scripts/test-slow and scripts/check-desktops share. They source it.

# Parts of tests' names. scripts/test skips these tests, and scripts/test-slow runs them.
slow_tests=(
    check::the_whole_run
    promises::each_call_that_can_fail
    x11::autoplay::arena
    x11::autoplay::a_render_pass
    x11::autoplay::cloak
    x11::autoplay::feedback
    x11::autoplay::manga
    x11::autoplay::trail
    x11::clips::
    x11::input::
    x11::playground::
)

step_times=()

step() {
    local start=$SECONDS
    echo "== [${SECONDS}s] $*" >&2
    "$@"
    step_times+=("$(printf '%5d s  %.100s' $((SECONDS - start)) "$*")")
}

report_success() {
    printf '%s\n' "== [${SECONDS}s] All checks passed" "${step_times[@]}" >&2
}
