// The reactive mask.
#include "harness.hpp"

TEST(a_sprite_marks_the_reactive_mask_with_its_alpha) {
    // The host takes a pixel to have four bytes, so the marks fill the first quarter of its picture.
    const VkExtent2D size = stage.image.extent;
    const Image mask = stage.host.create_image(
        VK_FORMAT_R8_UNORM, size,
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    auto desc = stage.target_desc();
    desc.image = mask.image;
    desc.format = mask.format;
    desc.usage = mask.usage;
    AshfxView view = stage.view;
    OK(ashfx_add_target(stage.fx, &desc, &stage.view.reactive_mask));
    stage.view.reactive_mask_entry = ASHFX_STATE_UNDEFINED;
    stage.view.reactive_mask_exit = ASHFX_STATE_TRANSFER_SRC;
    const AshfxTextureId faint = stage.plain_texture({255, 0, 0, 102});

    stage.begin();
    stage.draw_sprite(faint, {20, 20}, {10, 10});
    stage.finish();
    stage.host.begin_commands();
    const Picture marks = stage.host.finish(mask);
    CHECK(marks.rgba[20 * size.width + 20] == 102 && marks.rgba[20 * size.width + 40] == 0);

    view.reactive_mask = view.target;
    FAILS(ashfx_begin_frame(stage.fx, &view, 0), UNSUPPORTED_FORMAT, "reactive mask");
}
