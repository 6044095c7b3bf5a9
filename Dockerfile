FROM python:3.13-slim
# What the course's `libraries` need beyond NumPy.
ARG PACKAGES=""
COPY . /opt/ml-autograder
RUN pip install --no-cache-dir /opt/ml-autograder $PACKAGES
WORKDIR /course
ENTRYPOINT ["autograder"]
