#include "picture.hpp"

#include <png.h>

#include <stdexcept>

Picture load_png(const std::string &path) {
    png_image png{};
    png.version = PNG_IMAGE_VERSION;
    if (png_image_begin_read_from_file(&png, path.c_str())) {
        png.format = PNG_FORMAT_RGBA;
        Picture picture{png.width, png.height, std::vector<uint8_t>(PNG_IMAGE_SIZE(png))};
        if (png_image_finish_read(&png, nullptr, picture.rgba.data(), 0, nullptr)) return picture;
    }
    throw std::runtime_error("cannot read " + path + ": " + png.message);
}

void save_png(const std::string &path, const Picture &picture) {
    png_image png{};
    png.version = PNG_IMAGE_VERSION;
    png.width = picture.width;
    png.height = picture.height;
    png.format = PNG_FORMAT_RGBA;
    if (!png_image_write_to_file(&png, path.c_str(), 0, picture.rgba.data(), 0, nullptr)) {
        throw std::runtime_error("cannot write " + path + ": " + png.message);
    }
}
