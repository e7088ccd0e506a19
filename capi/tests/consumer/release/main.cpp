// Gives program.c a device, checks what it draws, and saves that to the path in argv[1].
#include <cstdio>

#include "host.hpp"

extern "C" {
#include "program.h"
}

// How many pixels of a square of 64 differ from the background: red on the left, blue on the right.
static int changed_pixels(const Picture &picture, size_t left, size_t top) {
    int changed = 0;
    for (size_t y = top; y < top + 64; ++y) {
        for (size_t x = left; x < left + 64; ++x) {
            const uint8_t *rgb = &picture.rgba.at(4 * (y * picture.width + x));
            const int red = x < 160 ? 255 : 0;
            changed += rgb[0] != red || rgb[1] != 0 || rgb[2] != 255 - red;
        }
    }
    return changed;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    Picture picture;
    {
        Host host(true);
        const Image image =
            host.create_image(VK_FORMAT_R8G8B8A8_UNORM, {320, 128},
                              VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
        host.begin_commands();
        const Engine engine{host.instance, host.physical_device, host.device, host.commands,
                            image.image};
        record_frame(&engine);
        picture = host.finish(image);
        destroy_renderer();
    }
    save_png(argv[1], picture);

    int failures = Host::validation_messages;
    for (size_t left = 0; left < 320; left += 64) {
        const int top = changed_pixels(picture, left, 0);
        const int bottom = changed_pixels(picture, left, 64);
        std::printf("from x = %zu: %d and %d pixels changed\n", left, top, bottom);
        failures += top < 20;
        failures += left == 0 ? bottom < 2000 : bottom != 0;
    }
    return failures != 0;
}
