// Fails unless two PNG files hold the same pixels.
#include "picture.hpp"

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    const Picture first = load_png(argv[1]);
    const Picture second = load_png(argv[2]);
    return first.width == second.width && first.rgba == second.rgba ? 0 : 1;
}
