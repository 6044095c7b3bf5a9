FROM python:3.13-slim
COPY . /opt/ml-autograder
RUN pip install --no-cache-dir /opt/ml-autograder
WORKDIR /course
ENTRYPOINT ["autograder"]
