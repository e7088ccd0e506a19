# What the scripts of the checks share. They source it.

# Parts of tests' names. scripts/test skips these tests, and scripts/test-slow runs them.
slow_tests=(
    art::clear_texels_leave
    blends::built_in_effects_and
    blends::hdr10_blends_in_a_viewport
    blends::shaders_that_overlap
    blends::the_triangles_of_one_mesh
    blur::a_blur_is_close
    blur::a_blur_mixes_the_same
    chains::a_prepared_chain
    check::the_whole_run
    clip_files::no_mutation_of_a_packed
    facing::every_flat_effect_tilts
    godot::it_blends_and_filters
    godot::it_passes_white
    in_flight::soak
    inside::after_a_warm_up
    inside::from_a_source
    inside::in_a_second_subpass
    inside::on_unorm
    inside::the_reactive_mask_is_the_same
    inside::with_a_reactive_mask
    inside::with_blends_that
    inside::with_depth_missing
    inside::with_dynamic_rendering_among
    inside::with_four_samples
    inside::with_lent_colour
    looks::the_looks_are_alike
    memory::a_copy_outlasts_a_rest
    memory::built_in_textures_are_made
    own_effects::an_edited_scene
    own_material::the_refraction_and
    particle_looks::every_look_meets
    particles::bounds::nor_is_one
    particles::looks::on_each_format
    particles::points::only_small_ones
    planner::crowded_scenes_on_bgra8
    planner::crowded_scenes_on_half_floats
    planner::crowded_scenes_on_rgba8
    planner::every_way_to_record
    player_views::each_half_of
    process::a_malformed_scene_of_16_mb
    promises::after_prepare
    promises::each_call_that_can_fail
    reactive_mask::a_shader_that_reads_the_screen
    reactive_mask::a_warm_up_builds
    reactive_mask::every_pixel_that_a_clip
    reactive_mask::every_way_to_record
    reactive_mask::godot_shaders_mark
    reactive_mask::the_picture_is_the_same
    recording::the_benchmark_scenes
    reference::ten_bits_and_half
    warm_up::built_in_effects_make_nothing
    warm_up::it_covers_a_reactive_mask
    warm_up::stock_clips_make_nothing
    warm_up::three_stock_clips
    world::a_mesh_can_leave_depth
    x11::autoplay::a_render_pass
    x11::autoplay::arena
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
