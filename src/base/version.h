#ifndef LUAR_VERSION_H
#define LUAR_VERSION_H
#define LUAR_VERSION "0.2.0"
#endif
