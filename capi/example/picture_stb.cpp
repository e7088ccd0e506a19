#include "picture.hpp"

#define STBI_ONLY_PNG
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <stdexcept>

Picture load_png(const std::string &path) {
    int width, height;
    stbi_uc *rgba = stbi_load(path.c_str(), &width, &height, nullptr, 4);
    if (!rgba) throw std::runtime_error("cannot read " + path + ": " + stbi_failure_reason());
    const Picture picture{uint32_t(width), uint32_t(height), {rgba, rgba + 4 * width * height}};
    stbi_image_free(rgba);
    return picture;
}

void save_png(const std::string &path, const Picture &picture) {
    if (!stbi_write_png(path.c_str(), picture.width, picture.height, 4, picture.rgba.data(), 0)) {
        throw std::runtime_error("cannot write " + path);
    }
}
