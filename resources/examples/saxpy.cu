// A whole program, as people first write one. `run` takes the kernel from it, and `record` runs it all.
#include <stdio.h>
#include <stdlib.h>

__global__ void saxpy(int n, float a, float* x, float* y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

int main(void)
{
    const int count = 1 << 20;
    const size_t bytes = count * sizeof(float);
    float* values = (float*)malloc(bytes);
    for (int i = 0; i < count; i++)
        values[i] = i % 100;

    float *x, *y;
    cudaMalloc(&x, bytes);
    cudaMalloc(&y, bytes);
    cudaMemcpy(x, values, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(y, values, bytes, cudaMemcpyHostToDevice);
    saxpy<<<(count + 127) / 128, 128>>>(count, 3.0f, x, y);
    cudaMemcpy(values, y, bytes, cudaMemcpyDeviceToHost);
    printf("y[99] = %g\n", values[99]);

    cudaFree(x);
    cudaFree(y);
    free(values);
    return 0;
}
