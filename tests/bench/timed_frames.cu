// The program that jetdyno-record-bench records. Its argument is `kernels`, `frames`, or a number of calls.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

// Each instance has a name of its own. With `Queued`, it is launched while the GPU is busy, and otherwise after a wait.
template <int Rounds, bool Queued>
__global__ void spin(float* values)
{
    float& value = values[blockIdx.x * blockDim.x + threadIdx.x];
    float sum = value;
#pragma unroll 4
    for (int round = 0; round < Rounds; ++round)
        sum = sum * 0.5f + 1;
    value = sum;
}

constexpr int blocks = 128;
constexpr int threads = 128;

template <int... Rounds>
void launchEach(float* values)
{
    ((spin<Rounds, false><<<blocks, threads>>>(values), cudaDeviceSynchronize()), ...);
    spin<100001, true><<<blocks, threads>>>(values);
    (spin<Rounds, true><<<blocks, threads>>>(values), ...);
    cudaDeviceSynchronize();
}

// An upload, seven kernels and a download. Prints the median in milliseconds.
void timeFrames(float* values)
{
    constexpr size_t bytes = blocks * threads * sizeof(float);
    void* host = nullptr;
    cudaMallocHost(&host, bytes);
    std::vector<double> times;
    for (int frame = 0; frame < 400; ++frame) {
        const auto start = std::chrono::steady_clock::now();
        cudaMemcpyAsync(values, host, bytes, cudaMemcpyHostToDevice);
        for (int stage = 0; stage < 7; ++stage)
            spin<36000, true><<<blocks, threads>>>(values);
        cudaMemcpyAsync(host, values, bytes, cudaMemcpyDeviceToHost);
        cudaDeviceSynchronize();
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    printf("%f\n", times[times.size() / 2]);
}

int main(int, char** argv)
{
    float* values = nullptr;
    cudaMalloc(&values, blocks * threads * sizeof(float));
    if (strcmp(argv[1], "frames") == 0)
        timeFrames(values);
    for (int round = 0; round < 9 && strcmp(argv[1], "kernels") == 0; ++round)
        launchEach<1, 2000, 10000, 50000, 300000>(values);
    for (int call = 1; call <= atoi(argv[1]); ++call) {
        if (call % 50 == 0)
            cudaDeviceSynchronize();
        else
            spin<1, true><<<1, threads>>>(values);
    }
    return cudaDeviceSynchronize();
}
