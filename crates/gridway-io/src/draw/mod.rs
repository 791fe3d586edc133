//! Maps, zones and answers as text and as pictures.
