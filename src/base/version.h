#ifndef LUAR_VERSION_H
#define LUAR_VERSION_H
#define LUAR_VERSION "0.1.0"
#endif
