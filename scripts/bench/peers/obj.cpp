// Usage: obj FILE THREADS. Prints the least seconds for tinyobjloader's load, and then for Embree's
// medium-quality build.
#include <embree4/rtcore.h>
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

int main(int count, char **words) {
    if (count != 3) return 2;
    const char *path = words[1], *threads = words[2];
    tinyobj::ObjReaderConfig config;
    config.vertex_color = false;
    tinyobj::ObjReader model;
    if (!model.ParseFromFile(path, config)) return 1;
    double load = least_seconds([&] { tinyobj::ObjReader().ParseFromFile(path, config); });
    std::printf("%f %f\n", load, build_seconds(model, threads));
    return 0;
}
