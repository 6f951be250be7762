reg /variables=rain, sun /dep=yield /origin.
