#include "containers/containers.h"
