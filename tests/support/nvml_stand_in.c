/* A stand-in for libnvidia-ml.so.1: a GTX 1080 Ti, and an A100 with one MIG instance in its second slot.
   NVML_FAULT holds the code that nvmlInit returns, or `hang`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NOT_SUPPORTED = 3, NOT_FOUND = 6 };
typedef struct { const char *name, *uuid; int major, minor, slots; } Device;
static Device devices[] = {
    {"NVIDIA GeForce GTX 1080 Ti", "GPU-aaaa1111", 6, 1, 0},
    {"NVIDIA A100-SXM4-40GB", "GPU-aaaa2222", 8, 0, 7},
    {"NVIDIA A100-SXM4-40GB MIG 1g.5gb", "MIG-cccc3333", 8, 0, 0},
};

int nvmlInitWithFlags(unsigned flags) {
    const char *fault = getenv("NVML_FAULT");
    if (fault && !strcmp(fault, "hang")) sleep(30);
    return fault ? atoi(fault) : 0;
}
int nvmlShutdown(void) { return 0; }
int nvmlSystemGetDriverVersion(char *text, unsigned size) { snprintf(text, size, "460.32.03"); return 0; }
int nvmlSystemGetCudaDriverVersion(int *version) { *version = 11020; return 0; }
int nvmlDeviceGetCount_v2(unsigned *count) { *count = 2; return 0; }
int nvmlDeviceGetHandleByIndex_v2(unsigned index, Device **device) { *device = devices + index; return 0; }
int nvmlDeviceGetName(Device *device, char *text, unsigned size) { snprintf(text, size, "%s", device->name); return 0; }
int nvmlDeviceGetUUID(Device *device, char *text, unsigned size) { snprintf(text, size, "%s", device->uuid); return 0; }
int nvmlDeviceGetCudaComputeCapability(Device *device, int *major, int *minor) {
    *major = device->major;
    *minor = device->minor;
    return 0;
}
int nvmlDeviceGetMaxMigDeviceCount(Device *device, unsigned *count) {
    *count = device->slots;
    return device->slots ? 0 : NOT_SUPPORTED;
}
int nvmlDeviceGetMigDeviceHandleByIndex(Device *device, unsigned slot, Device **instance) {
    *instance = devices + 2;
    return slot == 1 ? 0 : NOT_FOUND;
}
