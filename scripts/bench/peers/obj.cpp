// The peers of files.lua. Each job prints its least time in seconds.
//   files_peers obj FILE THREADS     tinyobjloader's load, and then Embree's medium-quality build
//   files_peers png FILE.ppm OUT     stb_image_write as it comes
#include <embree4/rtcore.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <tiny_obj_loader.h>

#include <chrono>
#include <cstdio>
#include <string>

enum { RUNS = 3 };

template <typename Job> static double least_seconds(Job job) {
    std::chrono::duration<double> least = std::chrono::hours(1);
    for (int run = 0; run < RUNS; run++) {
        auto start = std::chrono::steady_clock::now();
        job();
        least = std::min<std::chrono::duration<double>>(least, std::chrono::steady_clock::now() - start);
    }
    return least.count();
}

static double build_seconds(const tinyobj::ObjReader &model, const std::string &threads) {
    std::vector<float> positions = model.GetAttrib().vertices;
    size_t vertex_count = positions.size() / 3;
    positions.push_back(0); // Embree loads four floats at a time
    std::vector<unsigned> corners;
    for (const auto &shape : model.GetShapes())
        for (const auto &corner : shape.mesh.indices) corners.push_back(corner.vertex_index);

    RTCDevice device = rtcNewDevice(("threads=" + threads).c_str());
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, positions.data(), 0, 12,
                               vertex_count);
    rtcSetSharedGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, corners.data(), 0, 12,
                               corners.size() / 3);
    rtcCommitGeometry(mesh);
    return least_seconds([&] {
        RTCScene scene = rtcNewScene(device);
        rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_MEDIUM);
        rtcAttachGeometry(scene, mesh);
        rtcCommitScene(scene);
        rtcReleaseScene(scene);
    });
}

static int time_obj(const char *path, const char *threads) {
    tinyobj::ObjReaderConfig config;
    config.vertex_color = false;
    tinyobj::ObjReader model;
    if (!model.ParseFromFile(path, config)) return 1;
    double load = least_seconds([&] { tinyobj::ObjReader().ParseFromFile(path, config); });
    std::printf("%f %f\n", load, build_seconds(model, threads));
    return 0;
}

static int time_png(const char *from, const char *to) {
    int width = 0, height = 0;
    unsigned char *pixels = stbi_load(from, &width, &height, nullptr, 3);
    if (!pixels) return 1;
    std::printf("%f\n", least_seconds([&] { stbi_write_png(to, width, height, 3, pixels, 0); }));
    return 0;
}

int main(int count, char **words) {
    if (count != 4) return 2;
    return std::string(words[1]) == "obj" ? time_obj(words[2], words[3]) : time_png(words[2], words[3]);
}
