framewire_test(image SOURCES image_test.cpp pixel_format_test.cpp LINKS framewire_image)
