// A 3x3 mean through a shared tile, with the border replicated. It needs a block of TILE_X by TILE_Y threads, so tie
// those to the block to tune it:
//
//     jetdyno-cli tune box_blur.cu -D TILE_X=block.x -D TILE_Y=block.y
#define TILE_X 16
#define TILE_Y 16

__global__ void boxBlur(const unsigned char* in, unsigned char* out, int width, int height)
{
    __shared__ unsigned char tile[TILE_Y + 2][TILE_X + 2];
    const int left = blockIdx.x * TILE_X;
    const int top = blockIdx.y * TILE_Y;
    for (int row = threadIdx.y; row < TILE_Y + 2; row += TILE_Y) {
        for (int column = threadIdx.x; column < TILE_X + 2; column += TILE_X) {
            const int y = min(max(top + row - 1, 0), height - 1);
            const int x = min(max(left + column - 1, 0), width - 1);
            tile[row][column] = in[y * width + x];
        }
    }
    __syncthreads();

    const int x = left + threadIdx.x;
    const int y = top + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int sum = 0;
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column)
            sum += tile[threadIdx.y + row][threadIdx.x + column];
    }
    out[y * width + x] = sum / 9;
}
