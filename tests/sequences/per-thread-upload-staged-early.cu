// expect: driver-bug 6 7
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
void CUDART_CB fill(void *p) { *(int *)p = 1; }
int *h = (int *)malloc(65536), *d;
cudaMalloc(&d, 65536);
cudaLaunchHostFunc(cudaStreamLegacy, fill, h);
cudaMemcpy(d, h, 65536, cudaMemcpyHostToDevice);
