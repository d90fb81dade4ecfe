#pragma once

#include "engine/io/metadata/tiff_directory.hpp"

/// By their names in TIFF 6.0, EXIF 2.32 and DNG 1.7.
namespace lorikeet::io::tag {

using tiff::Tag;

constexpr Tag interoperability_index = 1;
constexpr Tag subfile_type = 254;
constexpr Tag image_width = 256;
constexpr Tag image_length = 257;
constexpr Tag bits_per_sample = 258;
constexpr Tag compression = 259;
constexpr Tag photometric = 262;
constexpr Tag document_name = 269;
constexpr Tag description = 270;
constexpr Tag make = 271;
constexpr Tag model = 272;
constexpr Tag strip_offsets = 273;
constexpr Tag orientation = 274;
constexpr Tag samples_per_pixel = 277;
constexpr Tag rows_per_strip = 278;
constexpr Tag strip_byte_counts = 279;
constexpr Tag x_resolution = 282;
constexpr Tag y_resolution = 283;
constexpr Tag planar_configuration = 284;
constexpr Tag resolution_unit = 296;
constexpr Tag transfer_function = 301;
constexpr Tag software = 305;
constexpr Tag date_time = 306;
constexpr Tag artist = 315;
constexpr Tag host_computer = 316;
constexpr Tag predictor = 317;
constexpr Tag white_point = 318;
constexpr Tag primary_chromaticities = 319;
constexpr Tag tile_width = 322;
constexpr Tag subdirectories = 330;
constexpr Tag extra_samples = 338;
constexpr Tag sample_format = 339;
constexpr Tag thumbnail_offset = 513;
constexpr Tag thumbnail_length = 514;
constexpr Tag xmp = 700;
constexpr Tag rating = 18'246;
constexpr Tag rating_percent = 18'249;
constexpr Tag copyright = 33'432;
constexpr Tag exposure_time = 33'434;
constexpr Tag f_number = 33'437;
constexpr Tag iptc = 33'723;
constexpr Tag photoshop = 34'377;
constexpr Tag exif_directory = 34'665;
constexpr Tag icc_profile = 34'675;
constexpr Tag gps_directory = 34'853;
constexpr Tag iso = 34'855;
constexpr Tag date_time_original = 36'867;
constexpr Tag date_time_digitized = 36'868;
constexpr Tag focal_length = 37'386;
constexpr Tag maker_note = 37'500;
constexpr Tag user_comment = 37'510;
constexpr Tag windows_title = 40'091;
constexpr Tag windows_comment = 40'092;
constexpr Tag windows_author = 40'093;
constexpr Tag windows_keywords = 40'094;
constexpr Tag windows_subject = 40'095;
constexpr Tag color_space = 40'961;
constexpr Tag pixel_x_dimension = 40'962;
constexpr Tag pixel_y_dimension = 40'963;
constexpr Tag interoperability_directory = 40'965;
constexpr Tag lens_model = 42'036;
constexpr Tag gamma = 42'240;
constexpr Tag multi_picture_entries = 45'058;
constexpr Tag dng_version = 50'706;
constexpr Tag default_crop_origin = 50'719;
constexpr Tag default_crop_size = 50'720;
constexpr Tag baseline_exposure = 50'730;
constexpr Tag active_area = 50'829;
constexpr Tag opcode_list_2 = 51'009;
constexpr Tag baseline_exposure_offset = 51'109;

} // namespace lorikeet::io::tag
